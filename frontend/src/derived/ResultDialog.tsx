import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { confirm } from "../ui/confirm";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { inProject, refresh } from "../workspace/project";

export function ResultDialog({ result, onClose }: { result: Result; onClose: () => void }) {
  const [name, setName] = useInputState(result.name);
  const route = "/api/v1/projects/{project_id}/results/{result_id}";
  const request = inProject({ result_id: result.id });
  const remove = useMutation({
    mutationFn: () => call(api.DELETE(route, request)),
    onSuccess: () => refresh("results").then(onClose),
  });
  return (
    <FormDialog
      title={`Edit ${result.kind === "image" ? "layer" : result.kind}`}
      onSubmit={() =>
        call(api.PATCH(route, { ...request, body: { name } })).then(() => refresh("results"))
      }
      onClose={onClose}
      aside={
        <DeleteButton
          onClick={() =>
            confirm({
              title: `Delete “${result.name}”?`,
              consequence: "It and its tables wait in the project’s bin.",
              onConfirm: remove.mutate,
            })
          }
        />
      }
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
    </FormDialog>
  );
}
