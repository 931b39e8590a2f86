package dev.weir.server;

import dev.weir.service.access.Privilege;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.operations.UserOperations;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The routes of users and their privileges. */
record UserRoutes(UserOperations users) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("/v3/me", "The caller.")
                        .needs(RequiredAccess.ANY_USER)
                        .answer("User")
                        .to(request -> Reply.ok(ServiceJson.user(request.caller()))),
                RouteSpec.get("/v3/users", "Lists the users.")
                        .answer("User[]")
                        .to(request -> Reply.each(users.list(request.caller()), ServiceJson::user)),
                RouteSpec.put("/v3/users/{user}", "Adds a user with no privileges.")
                        .answer("Token")
                        .to(request -> {
                            request.object().only();
                            return Reply.ok(Map.of("token", users.add(request.caller(), request.part("user"))));
                        }),
                RouteSpec.delete("/v3/users/{user}", "Removes a user.").to(request -> {
                    users.delete(request.caller(), request.part("user"));
                    return Reply.DONE;
                }),
                RouteSpec.post("/v3/users/{user}/token", "Replaces a user's token.")
                        .needs(RequiredAccess.ANY_USER)
                        .answer("Token")
                        .to(request ->
                                Reply.ok(Map.of("token", users.renewToken(request.caller(), request.part("user"))))),
                RouteSpec.get("privileges", "Each user's privileges in the namespace.")
                        .needs(RequiredAccess.ADMIN)
                        .to(request -> Reply.ok(users.privileges(request.caller(), request.namespace()))),
                RouteSpec.put("privileges/{user}", "Sets a user's privileges in the namespace.")
                        .needs(RequiredAccess.ADMIN)
                        .body("Texts")
                        .answer("Texts")
                        .to(this::grant),
                RouteSpec.delete("privileges/{user}", "Removes a user's privileges in the namespace.")
                        .needs(RequiredAccess.ADMIN)
                        .answer("Texts")
                        .to(request ->
                                Reply.ok(users.revoke(request.caller(), request.namespace(), request.part("user")))));
    }

    private Reply grant(Request request) throws IOException {
        List<Privilege> privileges =
                request.textList().stream().map(Privilege::parse).toList();
        return Reply.ok(users.grant(request.caller(), request.namespace(), request.part("user"), privileges));
    }
}
