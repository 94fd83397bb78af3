import { Select } from "@mantine/core";
import { MapPin } from "lucide-react";
import { useEffect, useState } from "react";
import { pickedOf } from "../api/pick";
import type { Project } from "../api/types";
import { setParams, useParam } from "../app/address";
import { TopBar } from "../app/TopBar";
import { Empty } from "../ui/Empty";
import { count } from "../ui/format";
import { Pending } from "../ui/Pending";
import { openProject } from "../workspace/project";
import { Labelling } from "./labelling/LazyLabelling";
import { useReferenceSamples } from "./samples";

/** All that a labeller sees of a project. It opens the project itself. */
export function LabellerHome({ project }: { project: Project }) {
  const [opened] = useState(project);
  const [ready, setReady] = useState(false);
  useEffect(() => {
    const close = openProject(opened);
    setReady(true);
    return close;
  }, [opened]);
  return ready && <Home title={project.name} />;
}

function Home({ title }: { title: string }) {
  const query = useReferenceSamples();
  const samples = query.data ?? [];
  const chosen = Number(useParam("reference"));
  const sample = pickedOf(samples, chosen || samples.find(({ to_do }) => to_do)?.id);
  // The screen must not move to another sample when the last point of this one is done.
  useEffect(() => {
    if (sample && !chosen) setParams({ reference: sample.id });
  }, [sample, chosen]);
  return (
    <div className="labeller-home">
      <TopBar title={title}>
        {samples.length > 1 && (
          <Select
            size="xs"
            w={260}
            aria-label="Reference sample"
            data={samples.map(({ id, name, to_do }) => ({
              value: id,
              label: `${name} · ${count(to_do)} to do`,
            }))}
            value={sample?.id}
            onChange={(id) => setParams({ reference: id ?? undefined })}
          />
        )}
      </TopBar>
      {sample ? (
        <Labelling key={sample.id} sample={sample} />
      ) : query.data ? (
        <Empty icon={MapPin}>
          There is nothing to label yet. Points appear here once an editor has drawn a reference
          sample.
        </Empty>
      ) : (
        <Pending query={query} />
      )}
    </div>
  );
}
