package dev.weir.server;

import dev.weir.service.operations.InstanceOperations;
import dev.weir.service.operations.ServiceJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The routes of a template's instances. */
record InstanceRoutes(InstanceOperations instances) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("apps/{app}/template", "The parameters and their defaults.")
                        .answer("Parameters")
                        .to(request -> Reply.ok(Map.of("params", instances.defaults(request.caller(), request.app())))),
                RouteSpec.get("apps/{app}/instances", "Lists the instances with their states.")
                        .answer("Instance[]")
                        .to(request ->
                                Reply.each(instances.list(request.caller(), request.app()), ServiceJson::instance)),
                RouteSpec.get("apps/{app}/instances/{instance}", "An instance.")
                        .answer("Instance")
                        .to(request -> Reply.ok(ServiceJson.instance(
                                instances.get(request.caller(), request.app(), request.instance())))),
                RouteSpec.put("apps/{app}/instances/{instance}", "Makes or replaces an instance.")
                        .body("Parameters")
                        .to(this::put),
                RouteSpec.delete(
                                "apps/{app}/instances/{instance}",
                                "Removes an instance with its schedule, and stops its runs.")
                        .to(request -> {
                            instances.delete(request.caller(), request.app(), request.instance());
                            return Reply.DONE;
                        }));
    }

    private Reply put(Request request) throws IOException {
        Map<String, String> params = request.object().only("params").texts("params");
        return Reply.ok(
                ServiceJson.anyWarnings(instances.put(request.caller(), request.app(), request.instance(), params)));
    }
}
