import { Button, FileButton, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Archive, Download, Upload } from "lucide-react";
import { useEffect } from "react";
import { canEdit } from "../team/rights";
import { IconButton } from "../ui/IconButton";
import { showError } from "../ui/notify";
import { Hint } from "../ui/Section";
import { exportProject, importArchive, importAsNewProject, importWaitingArchive } from "./archives";

export function ImportProjectButton() {
  return <ArchivePicker label="Import a project" onPick={importAsNewProject} />;
}

export function ArchiveButton() {
  const [opened, { open, close }] = useDisclosure();
  useEffect(() => void importWaitingArchive().catch(showError), []);
  if (!canEdit()) return null;
  return (
    <>
      <IconButton icon={Archive} label="Export or import the project" onClick={open} />
      <Modal opened={opened} title="The project as one file" onClose={close}>
        <Stack>
          <Text size="sm">
            An archive holds the legend, scenes, samples with their history, reference samples,
            procedures, templates, results and the bin. Any Vereda server can import it.
          </Text>
          <Hint>
            Members, invitations and published links stay here. Only an empty project can be filled
            from an archive.
          </Hint>
          <Group gap="xs" justify="flex-end">
            <ArchivePicker
              label="Fill from an archive"
              onPick={(file) => {
                close();
                return importArchive(file);
              }}
            />
            <Button
              data-autofocus
              leftSection={<Download size={16} />}
              onClick={() => {
                close();
                exportProject().catch(showError);
              }}
            >
              Export
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}

function ArchivePicker(props: { label: string; onPick: (file: File) => Promise<void> }) {
  return (
    <FileButton accept=".zip" onChange={(file) => file && props.onPick(file).catch(showError)}>
      {(picking) => (
        <Button variant="default" leftSection={<Upload size={16} />} {...picking}>
          {props.label}
        </Button>
      )}
    </FileButton>
  );
}
