import { Button, Stack, Text } from "@mantine/core";
import { useMutation, useMutationState } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { inlineError } from "../api/cache";
import { isAbort } from "../api/errors";
import { ErrorNote } from "../ui/Notes";
import { showStep } from "../workspace/frame";
import { projectKey } from "../workspace/project";
import { classify, useClassification } from "./run";

export function ClassifyButton() {
  const { request, obstacle } = useClassification();
  const mutationKey = projectKey("classify");
  const run = useMutation({
    mutationKey,
    mutationFn: classify,
    onError: (error) => isAbort(error) || showStep("classify"),
    meta: inlineError,
  });
  // Read from the cache, so that both outlast a visit to another step.
  const last = useMutationState({ filters: { mutationKey } }).at(-1);
  return (
    <Stack gap={8}>
      <ErrorNote error={last?.error} />
      {obstacle && (
        <Text id="classify-obstacle" size="xs" c="dimmed" ta="center">
          {obstacle}
        </Text>
      )}
      <Button
        size="md"
        leftSection={<Sparkles size={17} />}
        disabled={!request}
        loading={last?.status === "pending"}
        aria-describedby={obstacle && "classify-obstacle"}
        onClick={() => request && run.mutate(request)}
      >
        Classify
      </Button>
    </Stack>
  );
}
