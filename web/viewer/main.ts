// The viewer's page. With `?stage` it is the character alone, on nothing, as a source for OBS.
import { Session } from "./session";
import { buildApp } from "./shell/app";
import { Stage } from "./stage/stage";

function buildBareStage(session: Session): Stage {
    const stage = new Stage(session, true, (problem) => console.warn(problem));
    document.documentElement.classList.add("bare");
    document.body.append(stage.element);
    return stage;
}

const session = new Session();
const stage = new URLSearchParams(location.search).has("stage")
    ? buildBareStage(session)
    : buildApp(session);
session.connect();

// For the browser's console and for tests.
Object.assign(window, { sinew: { session, stage } });
