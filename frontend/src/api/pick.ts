/** The item with this id, or else the first. */
export function pickedOf<T extends { id: number }>(
  items: T[],
  id: number | undefined,
): T | undefined {
  return items.find((item) => item.id === id) ?? items[0];
}
