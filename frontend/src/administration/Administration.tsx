import { Stack, Tabs, Title } from "@mantine/core";
import { useSession } from "../account/session";
import { setParams, useParam } from "../app/address";
import { Page } from "../app/Page";
import { Note } from "../ui/Notes";
import { Quotas } from "./Quotas";
import { Storage } from "./Storage";
import { ServerInvitations, Users } from "./Users";
import { Work } from "./Work";

export function Administration() {
  const tab = useParam("tab") ?? "users";
  if (!useSession().data?.is_admin)
    return (
      <Page title="Administration">
        <Note>This page is for the server’s administrators.</Note>
      </Page>
    );
  return (
    <Page title="Administration">
      <Stack>
        <Title order={2}>Administration</Title>
        <Tabs
          value={tab}
          onChange={(next) => setParams({ tab: next ?? undefined })}
          keepMounted={false}
        >
          <Tabs.List mb="lg">
            <Tabs.Tab value="users">Users</Tabs.Tab>
            <Tabs.Tab value="work">Workers and queue</Tabs.Tab>
            <Tabs.Tab value="storage">Storage and quotas</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="users">
            <Stack>
              <ServerInvitations />
              <Users />
            </Stack>
          </Tabs.Panel>
          <Tabs.Panel value="work">
            <Work />
          </Tabs.Panel>
          <Tabs.Panel value="storage">
            <Stack>
              <Quotas />
              <Storage />
            </Stack>
          </Tabs.Panel>
        </Tabs>
      </Stack>
    </Page>
  );
}
