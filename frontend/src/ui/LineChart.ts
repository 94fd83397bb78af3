import { lazily } from "./lazily";

export type { Line } from "./LinePlot";
export const LineChart = lazily(async () => (await import("./LinePlot")).LinePlot);
