import { Anchor, Button, Group, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { FolderPlus, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { all, api } from "../api/client";
import type { Project } from "../api/types";
import { Page } from "../app/Page";
import { ImportProjectButton } from "../archives/ArchiveButtons";
import { Empty } from "../ui/Empty";
import { day } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Pending } from "../ui/Pending";
import { Hint } from "../ui/Section";
import { BinnedProjects } from "./BinnedProjects";
import { ProjectDialog } from "./ProjectDialog";
import { ProjectPicture } from "./ProjectPicture";

export function ProjectList() {
  const [editing, setEditing] = useState<Project | "new">();
  const projects = useQuery({
    queryKey: ["projects"],
    queryFn: () => all((query) => api.GET("/api/v1/projects", { params: { query } })),
    staleTime: 0,
  });
  if (!projects.data)
    return (
      <Page>
        <Pending query={projects} />
      </Page>
    );

  const own = projects.data.filter((project) => !project.example).reverse();
  const examples = projects.data.filter((project) => project.example);
  const card = (project: Project) => (
    <ProjectCard key={project.id} project={project} onEdit={() => setEditing(project)} />
  );
  return (
    <Page>
      <Stack>
        <Group justify="space-between">
          <Title order={1} size="h2">
            Projects
          </Title>
          <Group gap="xs">
            <ImportProjectButton />
            <Button leftSection={<Plus size={16} />} onClick={() => setEditing("new")}>
              New project
            </Button>
          </Group>
        </Group>
        {own.length ? (
          <SimpleGrid cols={{ base: 1, xs: 2, sm: 3 }}>{own.map(card)}</SimpleGrid>
        ) : (
          <Paper withBorder>
            <Empty icon={FolderPlus}>
              A project holds the imagery, samples and maps of one place. Create one to begin.
            </Empty>
          </Paper>
        )}
      </Stack>
      {examples.length > 0 && (
        <Stack gap="sm">
          <Title order={2} size="h4">
            Examples, ready to classify
          </Title>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>{examples.map(card)}</SimpleGrid>
        </Stack>
      )}
      <BinnedProjects />
      {editing && (
        <ProjectDialog
          project={editing === "new" ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Page>
  );
}

function ProjectCard({ project, onEdit }: { project: Project; onEdit: () => void }) {
  const href = `#/projects/${project.id}`;
  return (
    <Paper component="article" withBorder className="project-card" style={{ overflow: "hidden" }}>
      <a href={href} tabIndex={-1} title={project.name}>
        <ProjectPicture projectId={project.id} />
      </a>
      <Stack gap={4} p="md" pt="sm">
        <Group justify="space-between" wrap="nowrap" mih={28}>
          <Anchor href={href} c="inherit" fw={600} truncate>
            {project.name}
          </Anchor>
          {["owner", "editor"].includes(project.role) && (
            <IconButton icon={Pencil} label={`Edit ${project.name}`} onClick={onEdit} />
          )}
        </Group>
        {project.description && (
          <Text size="sm" c="dimmed" style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
            {project.description}
          </Text>
        )}
        {!project.example && (
          <Hint>
            Created {day(project.created_at)}
            {project.role !== "owner" && ` · Your role: ${project.role}`}
          </Hint>
        )}
      </Stack>
    </Paper>
  );
}
