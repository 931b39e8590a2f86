package dev.weir.server;

import dev.weir.api.UserException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Where a server listens.
 *
 * @param port the port, or 0 for any free port
 * @param names the host names that clients reach it by, beside its address
 */
public record Listener(String host, int port, List<String> names, Optional<SSLContext> tls) {
    public static final String LOOPBACK = "127.0.0.1";

    /** @throws UserException if tokens would cross a network in the clear */
    public Listener {
        try {
            if (tls.isEmpty() && !InetAddress.getByName(host).isLoopbackAddress()) {
                throw new UserException(
                        "Any address but loopback needs TLS. Give a key and its certificate with --keystore.");
            }
        } catch (java.net.UnknownHostException e) {
            throw new UserException("There is no host " + host + ".", e);
        }
    }

    public static Listener loopback(int port) {
        return new Listener(LOOPBACK, port, List.of(), Optional.empty());
    }

    /** @throws UserException unless the keystore is a PKCS #12 or JKS file with a key, which the password opens */
    public static SSLContext tls(Path keystore, char[] password) {
        try {
            KeyStore store = KeyStore.getInstance(keystore.toFile(), password);
            boolean hasKey = false;
            for (String alias : Collections.list(store.aliases())) {
                hasKey |= store.isKeyEntry(alias);
            }
            if (!hasKey) {
                throw new UserException(keystore + " holds no private key.");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new UserException(
                    "Cannot open the keystore " + keystore + " with $WEIR_KEYSTORE_PASSWORD: " + e.getMessage(), e);
        }
    }

    String scheme() {
        return tls.isPresent() ? "https://" : "http://";
    }

    /** Returns the server's names as a {@code Host} header would have them. The first is the one to show to users. */
    List<String> authorities(int bound) {
        return Stream.concat(names.stream(), Stream.of(host, LOOPBACK, "localhost", "::1"))
                .filter(name -> !List.of("0.0.0.0", "::").contains(name))
                .map(name -> name.matches("[^\\[]*:.*:.*") ? "[" + name + "]" : name)
                // A name that has a port is that of a proxy.
                .map(name -> name.matches(".*:[0-9]+") ? name : name + ":" + bound)
                .map(name -> name.replaceFirst(tls.isPresent() ? ":443$" : ":80$", ""))
                .toList();
    }
}
