package dev.weir.it;

import dev.weir.fixtures.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Iceberg's reference REST catalog, with the namespace {@code sales}. */
final class RestCatalog {
    private static String uri;

    private RestCatalog() {}

    static synchronized String sharedUri() throws IOException {
        if (uri == null) {
            Path folder = JavaServer.newFolder("rest-catalog");
            int port = Programs.freePort();
            List<String> command = JavaServer.java("rest-catalog", folder, "RestCatalog.java");
            command.addAll(List.of(Integer.toString(port), folder.toString()));
            JavaServer.start(command, folder, port);
            uri = "http://127.0.0.1:" + port;
        }
        return uri;
    }
}
