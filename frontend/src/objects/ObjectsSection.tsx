export function ObjectsSection() {
  return null;
}
