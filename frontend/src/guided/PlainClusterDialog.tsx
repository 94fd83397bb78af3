import { useState } from "react";
import { useOperations } from "../api/operations";
import { setParams } from "../app/address";
import { keepWithAreas } from "../cleanup/keeping";
import { recipeRun, type Source } from "../derived/recipe";
import { ParameterForm, type Values } from "../forms/ParameterForm";
import { setLook } from "../map/Layers";
import { FormDialog } from "../ui/FormDialog";
import { Hint } from "../ui/Section";
import { showPanel } from "../workspace/frame";

/** ISODATA or k-means on the whole image. Its map is not assessed, as clusters are not classes. */
export function PlainClusterDialog({ image, onClose }: { image: Source; onClose: () => void }) {
  const operation = useOperations().find(({ name }) => name === "cluster");
  const [values, setValues] = useState<Values>({});

  async function cluster() {
    const name = `${values.method === "kmeans" ? "k-means" : "ISODATA"} of ${image.name}`;
    const job = await keepWithAreas(recipeRun("cluster", { image: [image] }, values), name);
    setParams({ map: job.results[0]?.id });
    setLook("map", { visible: true });
    showPanel("legend");
  }

  return (
    <FormDialog
      title="Cluster the image"
      verb="Cluster"
      size="md"
      onSubmit={cluster}
      onClose={onClose}
    >
      <Hint>
        This makes a map of numbered clusters. To name them by clicking, use guided mapping.
      </Hint>
      {operation && (
        <ParameterForm
          operation={operation}
          bands={image.bands}
          values={values}
          onChange={setValues}
        />
      )}
    </FormDialog>
  );
}
