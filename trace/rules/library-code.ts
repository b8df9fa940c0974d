const PACKAGE_FOLDER = /[\\/](?:node_modules(?![\\/]queuescope[\\/]examples[\\/])|\.yarn|\.vite)[\\/]/;
const PACKAGE_HOST =
  /^https?:\/\/(?:[\w-]+\.)*(?:jsdelivr\.net|unpkg\.com|esm\.(?:sh|run)|skypack\.dev|jspm\.io|cdnjs\.cloudflare\.com)\//;
const NOT_A_FILE = /^(?:node:|wasm:|blob:|data:|$)/;

/** Whether a path or URL from a stack is code that the user did not write, and so no use as a location. */
export function isLibraryCode(file: string): boolean {
  return (
    NOT_A_FILE.test(file) ||
    PACKAGE_FOLDER.test(`/${file}`) ||
    PACKAGE_HOST.test(file) ||
    file.endsWith('.min.js')
  );
}
