import "./labelling.css";
import { lazily } from "../../ui/lazily";

export const Labelling = lazily(async () => (await import("./Labelling")).Labelling);
