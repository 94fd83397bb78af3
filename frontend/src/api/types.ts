/** Short names for the API's generated types. */
import type { components } from "./schema.gen";

type Schemas = components["schemas"];

export type Band = Schemas["Band"];
export type Classification = Schemas["Classification"];
export type Job = Schemas["Job"];
export type LegendClass = Schemas["LegendClass"];
export type Operation = Schemas["Operation"];
export type Project = Schemas["Project"];
export type Result = Schemas["Result"];
export type Sample = Schemas["Sample"];
export type SampleEdits = Schemas["SampleEdits"];
export type SampleSet = Schemas["SampleSet"];
export type Scene = Schemas["Scene"];
export type SceneChange = Schemas["SceneChange"];
export type TileJson = Schemas["TileJson"];
export type Upload = Schemas["Upload"];
export type User = Schemas["User"];
