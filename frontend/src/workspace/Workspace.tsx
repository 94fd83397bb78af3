import "./workspace.css";
import { useQuery } from "@tanstack/react-query";
import { Keyboard } from "lucide-react";
import { useEffect, useState } from "react";
import { api, call } from "../api/client";
import { hasStatus } from "../api/errors";
import type { Project, Schemas } from "../api/types";
import { Page } from "../app/Page";
import { TopBar } from "../app/TopBar";
import { showNewMap } from "../classify/run";
import { EmptyMap } from "../imagery/NeedsScene";
import { JobTray } from "../jobs/JobTray";
import { GoTo } from "../map/GoTo";
import { LayerList, Layers } from "../map/Layers";
import { MapView } from "../map/MapView";
import { PreviewCard } from "../preview/PreviewCard";
import { LabellerHome } from "../reference/LabellerHome";
import { SaveStatus } from "../samples/SaveStatus";
import { SelectionBar } from "../samples/SelectionBar";
import { openSamples } from "../samples/store";
import { LinkedMap } from "../side-by-side/LinkedMap";
import { SwipeBar } from "../side-by-side/SideBySide";
import { ConflictDialog } from "../team/ConflictDialog";
import { canEdit } from "../team/rights";
import { ReadOnlyBadge, TeamButtons } from "../team/TeamButtons";
import { askActivity, watchProject } from "../team/watching";
import { IconButton } from "../ui/IconButton";
import { showError } from "../ui/notify";
import { Pending } from "../ui/Pending";
import { commands } from "./commands";
import { useFrame } from "./frame";
import { Inspector } from "./Inspector";
import { KeyHelp } from "./KeyHelp";
import { listenForCommands } from "./keyboard";
import { layers } from "./layers";
import { openProject } from "./project";
import { StepPanel } from "./StepPanel";
import { ActiveTool, Toolbar } from "./Toolbar";

export function Workspace({ id }: { id: number }) {
  const query = useQuery({
    queryKey: ["projects", id],
    async queryFn() {
      const params = { path: { project_id: id } };
      const project = await call(api.GET("/api/v1/projects/{project_id}", { params }));
      return { project, activity: project.role === "labeller" ? undefined : await askActivity(id) };
    },
    gcTime: 0,
    // A labeller is told nothing of the project's activity, so this is how a new role arrives.
    refetchInterval: ({ state }) => state.data?.project.role === "labeller" && 15_000,
  });
  if (!query.data || hasStatus(query.error, 404))
    return (
      <Page>
        <Pending query={query} />
      </Page>
    );
  const { project, activity } = query.data;
  if (!activity) return <LabellerHome project={project} />;
  return <OpenWorkspace key={project.role} project={project} activity={activity} />;
}

function OpenWorkspace(props: { project: Project; activity: Schemas["ProjectActivity"] }) {
  const { project } = props;
  const [opened] = useState(props);
  const [ready, setReady] = useState(false);
  const goingTo = useFrame((frame) => frame.goingTo);
  useEffect(() => {
    const close = openProject(opened.project);
    openSamples();
    watchProject(opened.activity, showNewMap).catch(showError);
    setReady(true);
    return close;
  }, [opened]);
  useEffect(() => listenForCommands(commands), []);
  if (!ready) return null;

  return (
    <div className="workspace">
      <TopBar title={project.name}>
        {canEdit() ? <SaveStatus /> : <ReadOnlyBadge />}
        <TeamButtons />
        <IconButton
          icon={Keyboard}
          label="Keys"
          hint="?"
          onClick={() => useFrame.setState({ helpOpen: true })}
        />
      </TopBar>
      <main className="workspace-body">
        <StepPanel />
        <MapView>
          <EmptyMap />
          <Layers layers={layers} />
          <div className="map-top">
            <Toolbar />
            <div className="map-messages">
              <SwipeBar />
              <ActiveTool />
              <SelectionBar />
            </div>
            <LayerList layers={layers} />
          </div>
          {canEdit() && <PreviewCard />}
          <JobTray />
        </MapView>
        <LinkedMap />
        <Inspector />
      </main>
      <KeyHelp />
      <ConflictDialog />
      {goingTo && <GoTo />}
    </div>
  );
}
