package dev.weir.server;

import dev.weir.metadata.entity.Document;
import dev.weir.preview.compare.StageComparison;
import dev.weir.preview.golden.CaseOutcome;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.operations.CaseOperations;
import dev.weir.service.operations.Submission;
import dev.weir.service.request.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The routes of golden cases. */
record CaseRoutes(CaseOperations cases) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("apps/{app}/cases", "The names of the golden cases.")
                        .answer("Texts")
                        .to(request -> Reply.ok(cases.list(request.caller(), request.app()))),
                RouteSpec.put("apps/{app}/cases/{case}", "Records a preview as a golden case.")
                        .parameters("confined")
                        .body("CaseRequest")
                        .to(this::record),
                RouteSpec.delete("apps/{app}/cases/{case}", "Deletes a golden case.")
                        .to(request -> {
                            cases.delete(request.caller(), request.app(), request.part("case"));
                            return Reply.DONE;
                        }),
                RouteSpec.post("apps/{app}/test", "Runs the golden cases on a pipeline.")
                        .needs(RequiredAccess.READ_AND_EXECUTE)
                        .parameters("confined")
                        .body("TestRequest")
                        .answer("CaseOutcome[]")
                        .to(this::test));
    }

    private Reply record(Request request) throws IOException {
        JsonObject body = request.object().only("pipeline", "params", "limit", "where", "stage");
        cases.record(request.caller(), request.part("case"), request.submission(body), new PreviewBody(body).options());
        return Reply.DONE;
    }

    private Reply test(Request request) throws IOException {
        Submission pipeline = request.submission(request.object().only("pipeline"));
        return Reply.each(
                cases.run(request.caller(), pipeline).entrySet(), each -> describe(each.getKey(), each.getValue()));
    }

    private static Map<String, Object> describe(String name, CaseOutcome outcome) {
        Document json = new Document().with("name", name).with("failure", outcome.failure());
        outcome.comparison()
                .ifPresent(comparison -> json.with(
                        "parts",
                        comparison.parts("the case", "this run").stream()
                                .map(StageComparison.Part::toValues)
                                .toList()));
        return json.members();
    }
}
