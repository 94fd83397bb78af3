/** The files of a drop, with those inside any folder among them. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return [...files];
  return (await Promise.all(entries.map(filesOf))).flat();
}

async function filesOf(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile)
    return [
      await new Promise<File>((got, failed) => (entry as FileSystemFileEntry).file(got, failed)),
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: File[] = [];
  // A reader hands over about a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((got, failed) =>
      reader.readEntries(got, failed),
    );
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(filesOf))).flat());
  }
}
