package dev.weir.service.notify;

import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Posts JSON to a URL, which no message shows, since it may be a secret. */
record Webhook(String url) {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int TRIES = 3;

    /** Posts the JSON. It tries up to three times if the server is unreachable, or answers 429 or a 5xx status. */
    void post(Map<String, Object> json) throws IOException {
        for (int attempt = 1; ; attempt++) {
            String failure;
            try {
                int status = send(
                        JsonWriter.toText(JavaValues.fromJava(json)).compact().bytes());
                if (status / 100 == 2) {
                    return;
                }
                failure = "it answered " + status;
                attempt = status >= 500 || status == 429 ? attempt : TRIES;
            } catch (IOException | IllegalArgumentException e) {
                failure = "it cannot be reached (" + e.getClass().getSimpleName() + ")";
            }
            if (attempt == TRIES) {
                throw new IOException(failure);
            }
            java.util.concurrent.locks.LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500L * attempt));
        }
    }

    private int send(byte[] body) throws IOException {
        java.net.HttpURLConnection connection =
                (java.net.HttpURLConnection) URI.create(url).toURL().openConnection();
        try {
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }

    @Override
    public String toString() {
        return "Webhook";
    }
}
