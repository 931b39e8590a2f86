package dev.weir.service.operations;

import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.AppFiles;
import java.io.IOException;
import java.util.Map;

/**
 * A pipeline that a caller has sent to be checked, previewed or tested.
 *
 * @param app the app that it is an edit of, or empty
 * @param confined whether to hold it to a user's bounds even if the administrator sent it
 */
public record Submission(
        String namespace, String app, PipelineText text, Map<String, String> params, boolean confined) {
    boolean isTrusted(Caller caller) {
        return caller.isTrusted(confined);
    }

    /**
     * Returns the submitted pipeline. If it is the administrator's edit of an app, it comes with the scripts and models which that app
     * carries.
     */
    PipelineText textWithFiles(Caller caller, AppFiles files) throws IOException {
        return app.isEmpty() || !isTrusted(caller) ? text : files.forTrial(appId(), text);
    }

    EntityId appId() {
        return EntityId.app(namespace, app);
    }
}
