/** What the user's role allows in the open project. The workspace reopens when the role changes. */
import { currentProject } from "../workspace/project";

export const ROLES = {
  owner: "Edits, manages members and may delete the project",
  editor: "Adds imagery, draws samples and runs jobs",
  labeller: "Labels reference points, without seeing the maps",
  viewer: "Sees and downloads, and changes nothing",
};
export type Role = keyof typeof ROLES;

export function canEdit(): boolean {
  return ["owner", "editor"].includes(currentProject().project.role);
}

export function whyReadOnly(): string {
  return currentProject().project.example
    ? "This example is shared by everyone, so you can only look. Create a project to draw and classify."
    : "You are a viewer of this project, so you can look and download. To draw or classify, ask an owner to make you an editor.";
}
