package dev.weir.service.deploy;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Draft;
import dev.weir.service.apps.Drafts;
import dev.weir.service.apps.Precondition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Deploys drafts. */
public record DraftDeployer(Drafts drafts, Apps apps, Deployer deployer) {
    /** Makes a draft the working copy, unless that has changed since the draft was made from it. The draft is then gone. */
    public Deployer.Deployed deploy(EntityId app, Precondition precondition, Caller caller) throws IOException {
        Draft draft = drafts.get(app);
        precondition.check(Optional.of(draft));
        Map<String, String> filesBefore =
                apps.find(app).map(copy -> copy.text().files()).orElse(Map.of());
        Deployer.Deployed deployed = deployer.deploy(
                app,
                new Deployer.Candidate(
                        draft.pipeline(),
                        draft.trusted() && caller.administrator(),
                        Optional.of(draft.cases()).filter(cases -> draft.base().isEmpty()),
                        false,
                        0),
                Precondition.of(draft.base(), draft.base().isEmpty() ? "*" : ""),
                caller);
        drafts.deleteIfUnchanged(app, draft);
        // Whoever edits only the text may not know that a file has changed too.
        List<String> warnings = new ArrayList<>(deployed.warnings());
        deployed.copy().text().files().forEach((path, sha256) -> {
            if (!filesBefore.getOrDefault(path, sha256).equals(sha256)) {
                warnings.add(
                        path + " on the server's disk differs from the copy that the app had, and has replaced it.");
            }
        });
        return new Deployer.Deployed(deployed.copy(), warnings);
    }
}
