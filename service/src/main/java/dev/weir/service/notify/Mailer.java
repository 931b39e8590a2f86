package dev.weir.service.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.etl.file.Recipient;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.apache.commons.net.smtp.AuthenticatingSMTPClient;
import org.apache.commons.net.smtp.SMTPReply;
import org.apache.hadoop.conf.Configuration;

/** Sends plain text through the mail server that the configuration names. */
public record Mailer(Configuration configuration) {
    /** The property with the mail server's address: {@code smtp://}, {@code starttls://} or {@code smtps://}, then a host and a port. */
    public static final String SERVER = "weir.mail.server";

    private static final String FROM = "weir.mail.from";
    private static final String USER = "weir.mail.user";

    /** The alias of the password in the credential providers. If it were a property, every job's configuration would show it. */
    private static final String PASSWORD = "weir.mail.password";

    private static final Pattern ADDRESS = Pattern.compile("(smtp|starttls|smtps)://([^/]+):([0-9]{1,5})");
    private static final int TIMEOUT_MILLIS = 10_000;

    /** Matches as much text as always fits into one encoded word of a mail header. */
    private static final Pattern WORD = Pattern.compile("(?s).{1,11}");

    public void send(List<String> to, String subject, String body) throws IOException {
        Matcher server = ADDRESS.matcher(configuration.getTrimmed(SERVER, ""));
        String from = configuration.getTrimmed(FROM, "weir@localhost");
        if (!server.matches() || !Recipient.isAddress(from)) {
            throw new IOException("set " + SERVER + " to an address such as starttls://mail.example.com:587, and "
                    + FROM + " to the sender's");
        }
        AuthenticatingSMTPClient client = client(server.group(1).equals("smtps"));
        try {
            client.connect(server.group(2), Integer.parseInt(server.group(3)));
            require(SMTPReply.isPositiveCompletion(client.getReplyCode()) && client.elogin(), client);
            if (server.group(1).equals("starttls")) {
                require(client.execTLS() && client.elogin(), client);
            }
            signIn(client, !server.group(1).equals("smtp"));
            require(client.setSender(from), client);
            List<String> refused = new ArrayList<>();
            for (String address : to) {
                if (!client.addRecipient(address)) {
                    refused.add(address);
                }
            }
            require(
                    refused.size() < to.size() && client.sendShortMessageData(message(from, to, subject, body)),
                    client);
            client.logout();
            if (!refused.isEmpty()) {
                throw new IOException("the mail server refused " + String.join(", ", refused));
            }
        } finally {
            client.disconnect();
        }
    }

    /** Creates a client that verifies the server's certificate. The library's default would trust any certificate. */
    private static AuthenticatingSMTPClient client(boolean tlsAtOnce) throws IOException {
        try {
            AuthenticatingSMTPClient client = new AuthenticatingSMTPClient(tlsAtOnce, SSLContext.getDefault());
            client.setEndpointCheckingEnabled(true);
            client.setConnectTimeout(TIMEOUT_MILLIS);
            client.setDefaultTimeout(TIMEOUT_MILLIS);
            return client;
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private void signIn(AuthenticatingSMTPClient client, boolean encrypted) throws IOException {
        String user = configuration.getTrimmed(USER, "");
        if (user.isEmpty()) {
            return;
        }
        char[] password = configuration.getPasswordFromCredentialProviders(PASSWORD);
        if (password == null || !(encrypted || client.getRemoteAddress().isLoopbackAddress())) {
            throw new IOException(USER + " needs starttls or smtps, and " + PASSWORD + " in a credential provider");
        }
        try {
            require(client.auth(AuthenticatingSMTPClient.AUTH_METHOD.LOGIN, user, new String(password)), client);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static void require(boolean accepted, AuthenticatingSMTPClient client) throws IOException {
        if (!accepted) {
            throw new IOException(
                    "the mail server answered " + client.getReplyString().strip());
        }
    }

    /** Builds the e-mail. The subject and the body are encoded, so that no text in them is taken for a header. */
    private static String message(String from, List<String> to, String subject, String body) {
        return String.join(
                "\r\n",
                "Date: "
                        + DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                Instant.now().atOffset(ZoneOffset.UTC)),
                "Message-ID: <" + UUID.randomUUID() + from.substring(from.indexOf('@')) + ">",
                "From: " + from,
                "To: " + String.join(",\r\n ", to),
                "Subject: "
                        + WORD.matcher(subject)
                                .results()
                                .map(word -> "=?UTF-8?B?"
                                        + Base64.getEncoder()
                                                .encodeToString(word.group().getBytes(UTF_8)) + "?=")
                                .collect(Collectors.joining("\r\n ")),
                "MIME-Version: 1.0",
                "Content-Type: text/plain; charset=UTF-8",
                "Content-Transfer-Encoding: base64",
                "Auto-Submitted: auto-generated",
                "",
                Base64.getMimeEncoder()
                        .encodeToString(body.replace("\n", "\r\n").getBytes(UTF_8)));
    }
}
