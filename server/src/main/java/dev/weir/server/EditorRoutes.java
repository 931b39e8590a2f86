package dev.weir.server;

import dev.weir.etl.graph.Port;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.editing.rename.RenameRequest;
import dev.weir.service.operations.EditorOperations;
import dev.weir.service.operations.Submission;
import dev.weir.service.request.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The routes that help to write a pipeline. */
record EditorRoutes(EditorOperations editor) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("plugins", "The stage types with their properties, and the functions of expressions.")
                        .needs(RequiredAccess.MEMBER)
                        .answer("Vocabulary")
                        .to(request -> Reply.ok(editor.vocabulary(request.caller(), request.namespace()))),
                RouteSpec.post(
                                "validate",
                                "Every problem of a pipeline with its place, and the fields of the stages that can be planned.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .parameters("confined")
                        .body("ReviewRequest")
                        .answer("Review")
                        .to(this::validate),
                RouteSpec.post(
                                "rename-field",
                                "Works out how to rename a field at a port with no change to any value. It changes nothing.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .parameters("confined")
                        .body("RenameRequest")
                        .answer("RenamePlan")
                        .to(this::planRename),
                RouteSpec.post("uploads/{file}", "Keeps the body as a file, and replaces none.")
                        .body("Bytes")
                        .answer("UploadedFile")
                        .to(request -> Reply.ok(Map.of(
                                "path",
                                editor.upload(
                                        request.caller(),
                                        request.namespace(),
                                        request.part("file"),
                                        request.body())))));
    }

    private Reply validate(Request request) throws IOException {
        Submission pipeline = request.submission(request.object().only("pipeline", "params", "app"));
        return Reply.ok(editor.review(request.caller(), pipeline).toJson());
    }

    private Reply planRename(Request request) throws IOException {
        JsonObject body = request.object().only("pipeline", "params", "app", "port", "readers", "field", "to");
        if (body.text("to").isEmpty()) {
            throw new HttpException(400, "The body needs \"to\": the field's new name.");
        }
        RenameRequest rename = new RenameRequest(
                Port.parse(body.text("port")), body.list("readers"), body.text("field"), body.text("to"));
        return Reply.ok(editor.planRename(request.caller(), request.submission(body), rename)
                .toJson());
    }
}
