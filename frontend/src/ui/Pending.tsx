import { Button, Center, Group, Loader, Stack, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";

/** Stands in for a screen whose data is on its way, or failed to come. */
export function Pending({ query }: { query: UseQueryResult }) {
  return (
    <Center h="60dvh">
      {query.error ? (
        <Stack align="center">
          <Text role="alert">{query.error.message}</Text>
          <Group>
            <Button variant="default" component="a" href="#/">
              All projects
            </Button>
            <Button onClick={() => query.refetch()}>Try again</Button>
          </Group>
        </Stack>
      ) : (
        <Loader size="sm" role="status" aria-label="Loading" />
      )}
    </Center>
  );
}
