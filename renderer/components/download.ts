/** Hands a file to the browser's downloads, or to the desktop's save dialog. */
export function download(contents: Blob, name: string): void {
  const link = Object.assign(document.createElement('a'), {
    download: name,
    href: URL.createObjectURL(contents),
  });
  link.click();
  URL.revokeObjectURL(link.href);
}
