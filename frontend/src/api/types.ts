/** Short names for the API's generated types. */
import type { Readable } from "openapi-typescript-helpers";
import type { components } from "./schema.gen";

// As the client returns them: it widens tuples to arrays.
export type Schemas = Readable<components["schemas"]>;

export type AreasTable = Schemas["Areas"];
export type Band = Schemas["Band"];
export type Classification = Schemas["Classification"];
export type Job = Schemas["Job"];
export type LegendClass = Schemas["vereda_server__routes__classes__LegendClass"];
export type Operation = Schemas["OperationInfo"];
export type Project = Schemas["Project"];
export type Result = Schemas["Result"];
export type Sample = Schemas["Sample"];
export type SampleEdits = Schemas["Edits"];
export type SampleSet = Schemas["SampleSet"];
export type Scene = Schemas["Scene"];
export type SceneChange = Schemas["SceneChange"];
export type TileJson = Schemas["TileJson"];
export type Upload = Schemas["Upload"];
export type User = Schemas["User"];
