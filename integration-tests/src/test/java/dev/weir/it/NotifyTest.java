package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.HttpServer;
import dev.weir.cli.ServedWithCommands;
import dev.weir.fixtures.Workspace;
import dev.weir.metadata.entity.EntityId;
import dev.weir.server.Rest;
import dev.weir.service.Service;
import dev.weir.service.notify.DigestText;
import dev.weir.service.notify.Mailer;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NotifyTest extends ServedWithCommands {
    private final GreenMail mail =
            new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP).dynamicPort());

    @BeforeEach
    void startTheMailServer() throws IOException {
        mail.start();
        serve(Map.of(Mailer.SERVER, "smtp://127.0.0.1:" + mail.getSmtp().getPort()));
    }

    @AfterEach
    void stopIt() {
        mail.stop();
    }

    private MimeMessage received(int number) {
        assertThat(mail.waitForIncomingEmail(60_000, number)).isTrue();
        return mail.getReceivedMessages()[number - 1];
    }

    @Test
    void anEmailTellsOfTheStatusesThatWereAskedFor() throws Exception {
        rest.put("apps/caf%C3%A9", Rest.PICK + "notify: {email: ops@example.com, on: [failed]}");
        rest.ended(rest.start("caf%C3%A9", ""), "SUCCEEDED");
        workspace.write("in.csv", "id,m\n");
        rest.ended(rest.start("caf%C3%A9", ""), "FAILED");
        assertThat(received(1).getSubject()).isEqualTo("Weir: café failed");
        assertThat(new String(received(1).getInputStream().readAllBytes(), UTF_8))
                .contains("no field \"n\"");
        assertThat(received(1).getAllRecipients()).extracting(Object::toString).containsExactly("ops@example.com");
        assertThat(rest.refusal(
                        400, "PUT", "apps/x", Rest.PICK + "notify: {email: \"a@example.com\\r\\nBcc: b@example.com\"}"))
                .contains("not one e-mail address");
    }

    @Test
    void statisticsComeEachPeriod() throws Exception {
        rest.put("apps/pick", Rest.PICK + "notify: {email: ops@example.com, statistics: 2s}");
        rest.start("pick", "");
        String all = "";
        for (int number = 1; !all.contains("Runs: 1"); number++) {
            assertThat(received(number).getSubject()).isEqualTo("Weir: statistics of pick");
            all += new String(received(number).getInputStream().readAllBytes(), UTF_8);
        }
        try (Service service = Rest.service(workspace, Map.of())) {
            rest.until(Rest.runsOf("pick"), runs -> Rest.count(runs, "SUCCEEDED") == 1);
            assertThat(DigestText.of(
                            service.components().runs(), EntityId.app("default", "pick"), Instant.EPOCH, Instant.now()))
                    .contains("Runs: 1 succeeded", "3 read, 2 written, 0 rejected");
        }
    }

    @Test
    void aWebhookHearsInOrderAndIsTriedAgain() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        HttpServer hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", exchange -> {
            heard.add(new ObjectMapper()
                    .readTree(exchange.getRequestBody())
                    .get("status")
                    .asText());
            exchange.sendResponseHeaders(heard.size() == 1 ? 503 : 204, -1);
            exchange.close();
        });
        hook.start();
        try {
            workspace.run(Rest.PICK + "notify: {webhook: 'http://127.0.0.1:"
                    + hook.getAddress().getPort() + "/hunter2', on: [running, succeeded]}");
        } finally {
            hook.stop(0);
        }
        assertThat(heard).containsExactly("RUNNING", "RUNNING", "SUCCEEDED");
        assertNowhereInTheStore("hunter2");
    }

    @Test
    void aNoticeThatFailsFailsNoRun() throws Exception {
        int closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = socket.getLocalPort();
        }
        Workspace.Result result =
                workspace.run(Rest.PICK + "notify: [{email: a@example.com}, {webhook: 'http://127.0.0.1:" + closed
                        + "/'}, {webhook: '${env:NOT_SET_ANYWHERE}'}]");
        assertThat(result.err())
                .contains(
                        "Could not send the e-mail: set weir.mail.server",
                        "Could not call the webhook",
                        "no variable NOT_SET_ANYWHERE");
        assertThat(weir("runs", "logs", result.report().get("runId").asText())).contains("Could not call the webhook");
    }

    @Test
    void aMailServerWithAnUnknownCertificateGetsNothing() {
        GreenMail secure = new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTPS).dynamicPort());
        secure.start();
        try {
            Configuration configuration = new Configuration();
            configuration.set(
                    Mailer.SERVER, "smtps://127.0.0.1:" + secure.getSmtps().getPort());
            assertThatThrownBy(() -> new Mailer(configuration).send(List.of("a@example.com"), "s", "b"))
                    .isInstanceOf(javax.net.ssl.SSLException.class);
        } finally {
            secure.stop();
        }
    }

    @Test
    void aRunThatIsStoppedBetweenAttemptsIsToldOf() throws Exception {
        rest.put(
                "apps/pick",
                Rest.PICK.replace("in.csv", "late.csv")
                        + "settings: {retries: {count: 1, delay: 1h}}\nnotify: {email: ops@example.com}");
        String run = rest.start("pick", "");
        assertThat(rest.until(run, report -> report.has("nextAttempt"))
                        .get("failureMessage")
                        .asText())
                .contains("late.csv");
        rest.post(run + "/stop", "");
        assertThat(received(1).getSubject()).isEqualTo("Weir: pick was stopped");
    }
}
