export function ChangeSection() {
  return null;
}
