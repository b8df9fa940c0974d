// Each pattern starts at a fixed mark and never backs up over another, so the time is linear in the text.
const CREDENTIALS = /:\/\/[^\s/?#"<>]*@/g;
const WHOLE_URL = /:\/\/[^\s"<>`]*/g;
/** In a relative URL only `?name=` tells a query from a question. */
const RELATIVE_QUERY = /\?[\w%.~[\]-]+=[^\s"<>`]*/g;
/** A position in a stack frame, or the punctuation that closes the URL's surroundings. */
const KEPT_ENDING = /(?::\d{1,9}){0,2}[)'\]]?[.,]?$/;

/** The text with the credentials, query and fragment taken out of every URL in it. People share recordings. */
export function withoutUrlSecrets(text: string): string {
  if (!text.includes('://') && !text.includes('?')) return text;
  return text
    .replace(CREDENTIALS, '://')
    .replace(WHOLE_URL, (url) => url.replace(/[?#].*/, endingOf))
    .replace(RELATIVE_QUERY, endingOf);
}

function endingOf(query: string): string {
  return KEPT_ENDING.exec(query)![0];
}
