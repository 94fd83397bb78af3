import { Anchor, Button, FileButton, Stack, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Download, Pencil } from "lucide-react";
import { useRef, useState } from "react";
import { confirm } from "../ui/confirm";
import { FoldedSection } from "../ui/FoldedSection";
import { DeleteButton, FormDialog } from "../ui/FormDialog";
import { IconButton } from "../ui/IconButton";
import { ErrorNote } from "../ui/Notes";
import { showError } from "../ui/notify";
import { RunDialog } from "./RunDialog";
import {
  deleteTemplate,
  exportAddress,
  importTemplate,
  renameTemplate,
  type Template,
  useTemplates,
} from "./templates";

export function TemplatesSection() {
  const { data: templates = [], error } = useTemplates();
  const [running, setRunning] = useState<string>();
  const [editing, setEditing] = useState<Template>();
  return (
    <FoldedSection title="Workflows" action={<ImportButton />}>
      <ErrorNote error={error} />
      <Stack gap={1} mx={-6}>
        {templates.map((template) => (
          <div key={template.name} className="row">
            <UnstyledButton flex={1} miw={0} py={6} onClick={() => setRunning(template.name)}>
              <Text size="sm" fw={500} truncate>
                {template.title}
              </Text>
              <Text size="xs" c="dimmed" lh={1.5} lineClamp={3}>
                {template.summary}
              </Text>
            </UnstyledButton>
            {template.recipe && (
              <IconButton
                icon={Pencil}
                label={`Export, rename or delete ${template.title}`}
                onClick={() => setEditing(template)}
              />
            )}
          </div>
        ))}
      </Stack>
      {running && <RunDialog name={running} onClose={() => setRunning(undefined)} />}
      {editing && <EditDialog template={editing} onClose={() => setEditing(undefined)} />}
    </FoldedSection>
  );
}

function ImportButton() {
  const reset = useRef<() => void>(null);
  const take = (file: File | null) =>
    file &&
    importTemplate(file)
      .catch(showError)
      .finally(() => reset.current?.());
  return (
    <FileButton accept=".json,application/json" resetRef={reset} onChange={take}>
      {(props) => (
        <Anchor component="button" size="xs" {...props}>
          Import a template
        </Anchor>
      )}
    </FileButton>
  );
}

function EditDialog({ template, onClose }: { template: Template; onClose: () => void }) {
  const [title, setTitle] = useInputState(template.title);
  const remove = () =>
    confirm({
      title: `Delete “${template.title}”?`,
      consequence: "The template is deleted for good. What it has made stays.",
      onConfirm: () => deleteTemplate(template.name).then(onClose, showError),
    });
  return (
    <FormDialog
      title="Edit template"
      onSubmit={() => renameTemplate(template.name, title)}
      onClose={onClose}
      aside={<DeleteButton onClick={remove} />}
    >
      <TextInput label="Name" required data-autofocus value={title} onChange={setTitle} />
      <Button
        component="a"
        href={exportAddress(template)}
        download
        variant="default"
        fw={500}
        leftSection={<Download size={14} />}
      >
        Export as a file
      </Button>
    </FormDialog>
  );
}
