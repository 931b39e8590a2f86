package dev.weir.server;

import dev.weir.metadata.entity.Document;
import io.undertow.server.HttpServerExchange;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.apache.log4j.Level;

/** A line of JSON for each request, in a file that is rolled over. It has no query, header or body. */
final class AccessLog implements Closeable {
    private static final int KEPT_FILES = 10;

    private final org.apache.log4j.RollingFileAppender file = new org.apache.log4j.RollingFileAppender();

    AccessLog(Path path) throws IOException {
        file.setLayout(new org.apache.log4j.PatternLayout("%m%n"));
        file.setEncoding("UTF-8");
        file.setMaxBackupIndex(KEPT_FILES - 1);
        file.setFile(path.toString(), true, false, 0);
    }

    /** @param user empty if the request had no valid token */
    void add(HttpServerExchange exchange, String user, Reply reply, long nanos) {
        Document line = new Document()
                .with("time", Instant.now().truncatedTo(ChronoUnit.MILLIS))
                .with("from", exchange.getSourceAddress().getHostString())
                .with("user", user)
                .with("method", exchange.getRequestMethod().toString())
                // A preview's id helps to reach its records, so only the start of the id is logged.
                .with(
                        "path",
                        StringUtils.abbreviate(
                                exchange.getRequestURI().replaceFirst("(/previews/[0-9a-f]{8})[0-9a-f]+", "$1"), 1000))
                .with("status", reply.status())
                .with("bytes", reply.json().length())
                .with("millis", TimeUnit.NANOSECONDS.toMillis(nanos));
        file.doAppend(new org.apache.log4j.spi.LoggingEvent(
                "",
                org.apache.log4j.Logger.getRootLogger(),
                Level.INFO,
                Reply.ok(line).json().toString(),
                null));
    }

    @Override
    public void close() {
        file.close();
    }
}
