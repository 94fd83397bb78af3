/** Saves the file at an address, by default under the name that the server gives it. */
export function download(href: string, name = ""): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
