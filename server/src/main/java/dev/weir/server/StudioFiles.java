package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.value.Text;
import dev.weir.service.access.Users;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The studio's page and its assets, from the jar. They hold no data, so they need no token. */
record StudioFiles(ClassLoader loader) {
    private static final String FOLDER = "dev/weir/studio";
    private static final String PAGE = "/index.html";
    private static final Pattern ASSET = Pattern.compile("/assets/[\\w-]+\\.(js|css|svg|woff2)");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml", "woff2", "font/woff2");
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-%s';"
            + " img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none';"
            + " frame-ancestors 'none'; require-trusted-types-for 'script'";

    boolean isBuilt() {
        return loader.getResource(FOLDER + PAGE) != null;
    }

    /** Returns the studio's page or one of its assets, or empty if the path does not belong to the studio. */
    Optional<Reply> find(String path) throws IOException {
        Matcher asset = ASSET.matcher(path);
        if (asset.matches()) {
            // An asset's name holds a hash of its content, so it can be cached for good.
            return Optional.of(read(path)
                    .map(bytes -> new Reply(200, new Text(bytes, 0, bytes.length))
                            .with("Content-Type", requireNonNull(TYPES.get(asset.group(1))))
                            .with("Cache-Control", "max-age=31536000, immutable"))
                    .orElse(Reply.error(404, "The studio has no such file. Load its page again.")));
        }
        return path.equals("/")
                ? Optional.of(read(PAGE).map(StudioFiles::page).orElse(Reply.error(404, Server.NO_STUDIO)))
                : Optional.empty();
    }

    /** Returns the studio's page with a new nonce in its content security policy, which lets the code editor add its style sheet. */
    private static Reply page(byte[] html) {
        String nonce = Users.newSecret();
        return new Reply(200, Text.of(new String(html, UTF_8).replace("WEIR_NONCE", nonce)))
                .with("Content-Type", "text/html; charset=utf-8")
                .with("Content-Security-Policy", POLICY.replace("%s", nonce))
                .with("Referrer-Policy", "no-referrer");
    }

    private Optional<byte[]> read(String path) throws IOException {
        try (InputStream in = loader.getResourceAsStream(FOLDER + path)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        }
    }
}
