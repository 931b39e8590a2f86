package dev.weir.server;

import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.sample.Sampler;
import dev.weir.service.operations.PreviewOptions;
import dev.weir.service.request.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The body of a request for a preview. */
record PreviewBody(JsonObject body) {
    PreviewOptions options() {
        Object limit = Objects.requireNonNullElse(body.json().get("limit"), (long) PreviewRequest.DEFAULT_LIMIT);
        String on = Objects.toString(body.json().get("on"), "local");
        if (!(limit instanceof Long count && count > 0 && count <= Sampler.MAX_LIMIT)) {
            throw new HttpException(400, "\"limit\" is a whole number from 1 to " + Sampler.MAX_LIMIT + ".");
        } else if (!on.equals("local") && !on.equals("yarn")) {
            throw new HttpException(400, "\"on\" is local or yarn.");
        }
        return new PreviewOptions(
                count.intValue(),
                body.texts("where"),
                Optional.ofNullable(body.json().get("stage")).map(Object::toString),
                Set.copyOf(body.list("capture")),
                on.equals("yarn"));
    }

    /** Returns the records that the request supplies in place of a stage's input, by stage name. */
    Map<String, List<?>> supplied() {
        Map<String, List<?>> supplied = new LinkedHashMap<>();
        body.object("inputData").json().forEach((stage, input) -> {
            if (!(input instanceof List<?> records
                    && records.size() <= Sampler.MAX_LIMIT
                    && records.stream().allMatch(Map.class::isInstance))) {
                throw new HttpException(
                        400,
                        "Each value of \"inputData\" must be a list of at most " + Sampler.MAX_LIMIT + " objects.");
            }
            supplied.put(stage.toString(), records);
        });
        return supplied;
    }
}
