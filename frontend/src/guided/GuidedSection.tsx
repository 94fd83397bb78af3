export function GuidedSection() {
  return null;
}
