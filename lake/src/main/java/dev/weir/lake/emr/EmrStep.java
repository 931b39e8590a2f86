package dev.weir.lake.emr;

import dev.weir.lake.table.Failures;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.emr.EmrClient;
import software.amazon.awssdk.services.emr.EmrClientBuilder;
import software.amazon.awssdk.services.emr.model.ActionOnFailure;
import software.amazon.awssdk.services.emr.model.Application;
import software.amazon.awssdk.services.emr.model.ClusterSummary;
import software.amazon.awssdk.services.emr.model.RunJobFlowRequest;
import software.amazon.awssdk.services.emr.model.StepCancellationOption;
import software.amazon.awssdk.services.emr.model.StepConfig;
import software.amazon.awssdk.services.emr.model.StepState;
import software.amazon.awssdk.services.emr.model.StepStatus;
import software.amazon.awssdk.services.emr.model.StepSummary;
import software.amazon.awssdk.services.emr.model.Tag;

/**
 * One step on EMR. Adding a step and starting a cluster take no idempotency token that would make them safe to repeat, so those two calls
 * are repeated only when EMR has throttled them. After any other failure the step is looked for by its name, which is unique.
 */
public final class EmrStep implements Closeable {
    private static final int TRIES = 8;
    private static final int LOOKS = 4;
    private static final String JAVA = "/usr/lib/jvm/jre-17";

    private final EmrSettings settings;
    private final String name;
    private final Duration poll;
    private final Consumer<String> notes;
    private final EmrClient retrying;
    private final EmrClient once;
    private final CountDownLatch stopRequest = new CountDownLatch(1);

    /** How a step ended. */
    public record End(boolean hasCompleted, String reason) {}

    /** @param name a name that no other step or cluster has */
    public EmrStep(EmrSettings settings, String name, Duration poll, Consumer<String> notes) throws IOException {
        this.settings = settings;
        this.name = name;
        this.poll = poll;
        this.notes = notes;
        this.retrying = client(TRIES);
        this.once = client(1);
    }

    private EmrClient client(int tries) throws IOException {
        EmrClientBuilder builder = EmrClient.builder()
                .httpClientBuilder(ApacheHttpClient.builder())
                .overrideConfiguration(own -> own.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                        .maxAttempts(tries)
                        .build()));
        settings.get("region").map(Region::of).ifPresent(builder::region);
        settings.get("endpoint").map(URI::create).ifPresent(builder::endpointOverride);
        return Failures.during("reach EMR", builder::build);
    }

    /** Makes {@link #run} cancel the step. Any thread may call this. */
    public void stop() {
        stopRequest.countDown();
    }

    /** Adds the step, or starts a cluster that ends with it, and waits for its end. */
    public End run(Path jar, List<String> arguments) throws IOException {
        StepConfig step = StepConfig.builder()
                .name(name)
                .actionOnFailure(
                        settings.cluster().isPresent() ? ActionOnFailure.CONTINUE : ActionOnFailure.TERMINATE_CLUSTER)
                .hadoopJarStep(main -> main.jar(EmrSettings.forEmr(jar)).args(arguments))
                .build();
        List<Tag> tags = settings.tags().entrySet().stream()
                .map(tag ->
                        Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
                .toList();
        return Failures.during("run the step \"" + name + "\" on EMR", () -> {
            if (settings.cluster().isEmpty()) {
                Instant asked = Instant.now().minus(Duration.ofHours(1));
                String cluster = create(
                        () -> once.runJobFlow(jobCluster(step, tags)).jobFlowId(),
                        () -> retrying.listClustersPaginator(list -> list.createdAfter(asked)).clusters().stream()
                                .filter(each -> each.name().equals(name))
                                .map(ClusterSummary::id)
                                .findFirst());
                notes.accept("Started the cluster " + cluster + ", which ends with the run.");
                return follow(
                        cluster,
                        lookFor(() -> stepIn(cluster))
                                .orElseThrow(() -> new IOException("the cluster " + cluster + " does not list it")));
            }
            String cluster = settings.cluster().get();
            if (!tags.isEmpty()) {
                retrying.addTags(add -> add.resourceId(cluster).tags(tags));
            }
            return follow(
                    cluster,
                    create(
                            () -> once.addJobFlowSteps(
                                            add -> add.jobFlowId(cluster).steps(step))
                                    .stepIds()
                                    .get(0),
                            () -> stepIn(cluster)));
        });
    }

    private Optional<String> stepIn(String cluster) {
        return retrying.listStepsPaginator(list -> list.clusterId(cluster)).steps().stream()
                .filter(each -> each.name().equals(name))
                .map(StepSummary::id)
                .findFirst();
    }

    private RunJobFlowRequest jobCluster(StepConfig step, List<Tag> tags) {
        String type = settings.get("instance-type").orElse("m5.xlarge");
        return RunJobFlowRequest.builder()
                .name(name)
                .releaseLabel(settings.get("release").orElseThrow())
                .applications(Application.builder().name("Hadoop").build())
                .configurations(env -> env.classification("hadoop-env")
                        .configurations(
                                export -> export.classification("export").properties(Map.of("JAVA_HOME", JAVA))))
                .logUri(EmrSettings.forEmr(new Path(settings.folder(), "logs")))
                .serviceRole(settings.get("service-role").orElse("EMR_DefaultRole"))
                .jobFlowRole(settings.get("instance-role").orElse("EMR_EC2_DefaultRole"))
                .instances(instances -> instances
                        .masterInstanceType(type)
                        .slaveInstanceType(type)
                        .instanceCount(Integer.valueOf(settings.get("instances").orElse("3")))
                        .ec2SubnetId(settings.get("subnet").orElse(null))
                        .keepJobFlowAliveWhenNoSteps(false))
                .tags(tags)
                .steps(step)
                .build();
    }

    private String create(Supplier<String> call, Supplier<Optional<String>> search) throws IOException {
        for (int tries = 1; ; tries++) {
            if (stopRequest.getCount() == 0) {
                throw new IOException("the run was stopped before it began");
            }
            try {
                return call.get();
            } catch (SdkException e) {
                boolean isRefused = e instanceof AwsServiceException answer && answer.statusCode() < 500;
                if (!isRefused) {
                    return lookFor(search)
                            .orElseThrow(() -> new IOException(
                                    "EMR did not answer, and does not list it. It may yet appear, so look before you run again",
                                    e));
                } else if (!((AwsServiceException) e).isThrottlingException() || tries == TRIES) {
                    throw e;
                }
                pause();
            }
        }
    }

    /** Repeats a search a few times, since EMR may not list a new step or cluster at once. */
    private Optional<String> lookFor(Supplier<Optional<String>> search) throws IOException {
        Optional<String> found = search.get();
        for (int looks = 1; found.isEmpty() && looks < LOOKS; looks++) {
            pause();
            found = search.get();
        }
        return found;
    }

    private End follow(String cluster, String step) throws IOException {
        boolean isCancelled = false;
        for (StepState shown = null; ; pause()) {
            StepStatus status = retrying.describeStep(
                            describe -> describe.clusterId(cluster).stepId(step))
                    .step()
                    .status();
            if (status.state() != shown) {
                shown = status.state();
                notes.accept("The step " + step + " on " + cluster + " is "
                        + status.stateAsString().toLowerCase(Locale.ROOT).replace('_', ' ') + ".");
            }
            if (!Set.of(StepState.PENDING, StepState.RUNNING, StepState.CANCEL_PENDING)
                    .contains(shown)) {
                return new End(shown == StepState.COMPLETED, reasonOf(status, cluster));
            } else if (stopRequest.getCount() == 0 && !isCancelled) {
                isCancelled = true;
                if (settings.cluster().isEmpty() && shown == StepState.PENDING) {
                    retrying.terminateJobFlows(terminate -> terminate.jobFlowIds(cluster));
                } else {
                    // An interrupt lets the run stop its jobs and clear up, or finish a commit that it has begun.
                    retrying.cancelSteps(cancel -> cancel.clusterId(cluster)
                            .stepIds(step)
                            .stepCancellationOption(StepCancellationOption.SEND_INTERRUPT));
                }
            }
        }
    }

    /**
     * Returns why a step did not complete, or empty if it did. A step that never ran has no reason of its own, so its cluster's is used.
     */
    private String reasonOf(StepStatus status, String cluster) {
        if (status.state() == StepState.COMPLETED) {
            return "";
        } else if (status.failureDetails() != null) {
            return Stream.of(
                            status.failureDetails().reason(),
                            status.failureDetails().message(),
                            status.failureDetails().logFile())
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining(" "));
        }
        return Optional.ofNullable(retrying.describeCluster(describe -> describe.clusterId(cluster))
                        .cluster()
                        .status()
                        .stateChangeReason())
                .map(reason -> Objects.toString(reason.message(), ""))
                .orElse("");
    }

    /** Waits for the next poll. The first request to stop ends the wait at once. */
    private void pause() throws IOException {
        try {
            if (stopRequest.getCount() == 0) {
                Thread.sleep(Math.min(poll.toMillis(), 2000));
            } else {
                boolean unused = stopRequest.await(poll.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("The run was interrupted");
        }
    }

    @Override
    public void close() {
        retrying.close();
        once.close();
    }
}
