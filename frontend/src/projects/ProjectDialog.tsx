import { Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, call } from "../api/client";
import type { Project } from "../api/types";
import { navigate } from "../app/address";
import { confirm } from "../ui/confirm";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { refreshProjects } from "./BinnedProjects";

export function ProjectDialog({ project, onClose }: { project?: Project; onClose: () => void }) {
  const [name, setName] = useInputState(project?.name ?? "");
  const [description, setDescription] = useInputState(project?.description ?? "");
  const remove = useMutation({
    mutationFn: (project_id: number) =>
      call(api.DELETE("/api/v1/projects/{project_id}", { params: { path: { project_id } } })),
    onSuccess: () => refreshProjects().then(onClose),
  });

  async function save() {
    const body = { name, description };
    if (!project)
      return navigate(`/projects/${(await call(api.POST("/api/v1/projects", { body }))).id}`);
    await call(
      api.PATCH("/api/v1/projects/{project_id}", {
        params: { path: { project_id: project.id } },
        body,
      }),
    );
    await refreshProjects();
  }

  return (
    <FormDialog
      title={project ? "Edit project" : "New project"}
      verb={project ? "Save" : "Create project"}
      size="md"
      onSubmit={save}
      onClose={onClose}
      aside={
        project?.role === "owner" && (
          <DeleteButton
            onClick={() =>
              confirm({
                title: `Delete “${project.name}”?`,
                consequence:
                  "It closes for every member, and waits in the bin, from where an owner can restore it.",
                onConfirm: () => remove.mutate(project.id),
              })
            }
          />
        )
      }
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <Textarea label="Description" rows={3} value={description} onChange={setDescription} />
    </FormDialog>
  );
}
