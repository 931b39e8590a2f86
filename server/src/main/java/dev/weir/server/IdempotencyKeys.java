package dev.weir.server;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.request.Refusal;
import dev.weir.service.store.Rows;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Answers a request that comes again with the same {@code Idempotency-Key} as it was answered the first time, and does
 * its work only once. A key is its user's own, holds on every server of the store, and lasts for at least a day.
 *
 * <pre>
 * request, day, namespace, user, key    a hash of the request and, once it has one, its answer
 * </pre>
 */
record IdempotencyKeys(Rows rows) {
    static final String HEADER = "Idempotency-Key";
    private static final String REQUEST = "request";
    private static final String ANSWER = "answer";
    private static final int MAX_CHARACTERS = 200;
    private static final int REMOVED_AT_ONCE = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(20);

    /** Is called when a request is repeated and gets its stored answer. */
    interface Repeat {
        void note() throws IOException;
    }

    /**
     * Handles a request once for each key, and repeats the answer after that. A refused request leaves its key free, so that it can be
     * retried.
     */
    Reply once(String operation, Request request, Endpoint.Handler handler, Repeat repeat) throws IOException {
        String key = request.headers().apply(HEADER);
        if (key.isEmpty()) {
            return handler.handle(request);
        } else if (key.length() > MAX_CHARACTERS || !StringUtils.isAsciiPrintable(key)) {
            throw new HttpException(
                    400, "An " + HEADER + " has at most " + MAX_CHARACTERS + " printable ASCII characters.");
        }
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        removeBefore(today.minusDays(1));
        List<String> yesterdays = rowKey(today.minusDays(1), request, key);
        List<String> row = rows.get(yesterdays).isPresent() ? yesterdays : rowKey(today, request, key);
        String hash = DigestUtils.sha256Hex(operation + "\n" + DigestUtils.sha256Hex(request.body()));
        for (Instant deadline = Instant.now().plus(PATIENCE); !rows.create(row, new Document().with("hash", hash)); ) {
            Optional<Document> first = rows.get(row);
            if (first.filter(found -> !found.text("hash").equals(hash)).isPresent()) {
                throw new HttpException(400, "That " + HEADER + " came with another request before.");
            } else if (first.filter(found -> found.has(ANSWER)).isPresent()) {
                repeat.note();
                return new Reply(200, Text.of(first.get().text(ANSWER)));
            } else if (Instant.now().isAfter(deadline)) {
                throw Refusal.conflict(
                        "The first request with that " + HEADER
                                + " has no answer, and may have taken effect. Look at the runs before you try with another key.");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        Reply reply;
        try {
            reply = handler.handle(request);
        } catch (UserException | Refusal | HttpException | NoSuchEntityException | RejectedExecutionException e) {
            rows.delete(List.of(row));
            throw e;
        }
        rows.put(List.of(new Rows.Row(
                row, new Document().with("hash", hash).with(ANSWER, reply.json().toString()))));
        return reply;
    }

    private static List<String> rowKey(LocalDate day, Request request, String key) {
        return List.of(
                REQUEST, day.toString(), request.namespace(), request.caller().name(), key);
    }

    private void removeBefore(LocalDate day) throws IOException {
        rows.delete(rows.page(List.of(REQUEST), "", REMOVED_AT_ONCE).stream()
                .map(Rows.Row::key)
                .filter(key -> LocalDate.parse(key.get(1)).isBefore(day))
                .toList());
    }
}
