import { Button, Group, Text } from "@mantine/core";
import { create } from "zustand";
import { Dialog } from "./Dialog";

interface Question {
  title: string;
  consequence: string;
  /** The word on the button; "Delete" unless given. */
  verb?: string;
  onConfirm: () => void;
}

const useQuestion = create<{ question?: Question }>(() => ({}));

/** Asks before something that cannot be undone. */
export function confirm(question: Question): void {
  useQuestion.setState({ question });
}

export function ConfirmDialog() {
  const { question } = useQuestion();
  if (!question) return null;
  const close = () => useQuestion.setState({ question: undefined });
  return (
    <Dialog onClose={close} title={question.title} size="sm" zIndex={350}>
      <Text size="sm">{question.consequence}</Text>
      <Group justify="flex-end" mt="lg" gap="xs">
        <Button variant="default" onClick={close} data-autofocus>
          Keep
        </Button>
        <Button
          color="red.8"
          onClick={() => {
            close();
            question.onConfirm();
          }}
        >
          {question.verb ?? "Delete"}
        </Button>
      </Group>
    </Dialog>
  );
}
