import { Invited } from "../account/Invited";
import { ResetPassword, SetUp, SignIn } from "../account/SignIn";
import { useSession } from "../account/session";
import { Tokens } from "../account/Tokens";
import { ProjectList } from "../projects/ProjectList";
import { lazily } from "../ui/lazily";
import { Pending } from "../ui/Pending";
import { useAddress } from "./address";

const Administration = lazily(
  async () => (await import("../administration/Administration")).Administration,
);
const Workspace = lazily(async () => (await import("../workspace/Workspace")).Workspace);

export function App() {
  const [, screen, argument = ""] = useAddress((address) => address.path).split("/");
  const session = useSession();

  if (screen === "setup") return <SetUp token={argument} />;
  if (screen === "reset") return <ResetPassword token={argument} />;
  if (session.data === undefined) return <Pending query={session} />;
  if (screen === "invitation") return <Invited token={argument} user={session.data} />;
  if (session.data === null) return <SignIn />;
  if (screen === "administration") return <Administration />;
  if (screen === "tokens") return <Tokens />;
  if (screen === "projects" && argument) return <Workspace key={argument} id={Number(argument)} />;
  return <ProjectList />;
}
