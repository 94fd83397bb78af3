import { Anchor, FileButton, Group, Text, UnstyledButton } from "@mantine/core";
import { Upload } from "lucide-react";
import { useRef, useState } from "react";
import { Note } from "../ui/Notes";
import { showError } from "../ui/notify";
import { Hint } from "../ui/Section";
import { droppedFiles } from "./dropped";
import { forgetUploads, useUnfinished, useUploads } from "./upload";

interface Props {
  label: string;
  hint: string;
  onFiles: (files: File[]) => void;
}

export function DropZone({ label, hint, onFiles }: Props) {
  const [over, setOver] = useState(false);
  const reset = useRef<() => void>(null);
  function take(files: File[]) {
    if (files.length) onFiles(files);
    // So that choosing the same file again counts as a change.
    reset.current?.();
  }
  return (
    <FileButton multiple onChange={take} resetRef={reset} inputProps={{ "aria-label": label }}>
      {(props) => (
        <UnstyledButton
          {...props}
          className="drop-zone"
          data-over={over}
          onDragOver={(event) => {
            event.preventDefault();
            setOver(true);
          }}
          onDragLeave={() => setOver(false)}
          onDrop={(event) => {
            event.preventDefault();
            setOver(false);
            droppedFiles(event.dataTransfer).then(take, showError);
          }}
        >
          <Group gap="sm" wrap="nowrap">
            <Upload size={18} color="var(--accent)" />
            <div>
              <Text size="sm" fw={500}>
                {label}
              </Text>
              <Hint>{hint}</Hint>
            </div>
          </Group>
        </UnstyledButton>
      )}
    </FileButton>
  );
}

export function UnfinishedUploads() {
  const { uploads } = useUnfinished();
  const busy = useUploads((state) => state.transfers.length > 0);
  const names = Object.values(uploads).map((upload) => upload.filename);
  if (busy || !names.length) return null;
  return (
    <Note tone="warning">
      The upload of {names.join(", ")} was interrupted. Choose the same files again and it goes on
      from where it stopped.{" "}
      <Anchor component="button" inherit onClick={() => forgetUploads(Object.keys(uploads))}>
        Dismiss
      </Anchor>
    </Note>
  );
}
