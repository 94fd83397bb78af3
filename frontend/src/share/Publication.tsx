import { Anchor, Button, Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api, call } from "../api/client";
import type { Result } from "../api/types";
import { followJob } from "../jobs/jobs";
import { Copyable } from "../ui/Copyable";
import { confirm } from "../ui/confirm";
import { moment } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { inProject, refresh, useProjectQuery } from "../workspace/project";

const ROUTE = "/api/v1/projects/{project_id}/results/{result_id}/publication";

/** For owners only. */
export function Publication({ classMap }: { classMap: Result }) {
  const request = inProject({ result_id: classMap.id });
  const link = useProjectQuery(["publication", classMap.id], {
    queryFn: () => call(api.GET(ROUTE, request)),
  });
  const onSuccess = () => refresh("publication");
  const publish = useMutation({
    mutationFn: () => call(api.POST(ROUTE, request)).then(followJob),
    onSuccess,
  });
  const withdraw = useMutation({ mutationFn: () => call(api.DELETE(ROUTE, request)), onSuccess });
  const askToWithdraw = () =>
    confirm({
      title: "Withdraw the link?",
      consequence: "It stops working for good. Publishing again gives another link.",
      verb: "Withdraw",
      onConfirm: withdraw.mutate,
    });

  return (
    <Section title="Public link">
      <ErrorNote error={link.error} />
      {link.data && <Copyable label="public link" text={link.data.url} />}
      {link.data ? (
        <Hint>
          Anyone who has it can read{" "}
          <Anchor inherit href={link.data.url} target="_blank" rel="noreferrer">
            the report
          </Anchor>{" "}
          as it was on {moment(link.data.published_at)}.
        </Hint>
      ) : (
        <Hint>Lets anyone read this map's report, and nothing else of the project.</Hint>
      )}
      <Group gap="xs" grow>
        <Button
          variant="default"
          loading={publish.isPending}
          disabled={link.isPending}
          onClick={() => publish.mutate()}
        >
          {link.data ? "Update" : "Publish the report"}
        </Button>
        {link.data && (
          <Button variant="default" loading={withdraw.isPending} onClick={askToWithdraw}>
            Withdraw
          </Button>
        )}
      </Group>
    </Section>
  );
}
