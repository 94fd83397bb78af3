import { Button, Stack, Text } from "@mantine/core";
import { useIsMutating, useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { projectKey } from "../workspace/project";
import { classify, useClassification } from "./run";

export function ClassifyButton() {
  const { request, obstacle } = useClassification();
  const mutationKey = projectKey("classify");
  const run = useMutation({ mutationKey, mutationFn: classify });
  const running = useIsMutating({ mutationKey }) > 0;
  return (
    <Stack gap={8}>
      {obstacle && (
        <Text id="classify-obstacle" size="xs" c="dimmed" ta="center">
          {obstacle}
        </Text>
      )}
      <Button
        size="md"
        leftSection={<Sparkles size={17} />}
        disabled={!request}
        loading={running}
        aria-describedby={obstacle && "classify-obstacle"}
        onClick={() => request && run.mutate(request)}
      >
        Classify
      </Button>
    </Stack>
  );
}
