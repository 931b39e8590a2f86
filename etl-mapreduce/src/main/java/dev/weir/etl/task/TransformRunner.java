package dev.weir.etl.task;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Batching;
import dev.weir.api.Destroyable;
import dev.weir.api.PreviewContext;
import dev.weir.api.Transformation;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Sink;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.plugin.TaskContext;
import dev.weir.etl.plan.Segment;
import dev.weir.etl.plan.Step;
import dev.weir.etl.publish.UploadedParts;
import dev.weir.etl.shuffle.FrameReader;
import dev.weir.etl.shuffle.FrameWriter;
import dev.weir.etl.shuffle.FramedRecords;
import dev.weir.etl.shuffle.FramedShuffle;
import dev.weir.etl.shuffle.Frames;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.BatchTransformation;
import dev.weir.values.batch.BatchWriter;
import dev.weir.values.hints.Broadcastable;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Connects the stages of one segment to each other, once for the task, and finishes and closes them when the task ends. */
final class TransformRunner implements Closeable {

    private final TaskScope task;
    private final List<Step> steps;
    private final @Nullable Frames shuffle;
    private final PreviewContext preview;
    private final EventMetadata metadata;
    private final long memoryEach;
    private final Map<Integer, TrackedEmitter> emitters = new HashMap<>();
    private final Map<Step.Edge, TrackedTransform> inputs = new HashMap<>();
    private final Map<Integer, EventWriter> writers = new HashMap<>();
    private final List<TaskScope.Part> finishers = new ArrayList<>();
    private final List<Closeable> resources = new ArrayList<>();
    private final Set<Destroyable> destroyed = Collections.newSetFromMap(new IdentityHashMap<>());

    /**
     * @param shuffle the job's shuffle in a mapper, or null in a reducer
     */
    TransformRunner(TaskScope task, int root, @Nullable Frames shuffle) {
        this.task = task;
        this.steps = task.plan().steps();
        this.shuffle = shuffle;
        this.preview = task.preview().context();
        this.metadata = EventMetadata.at(task.plan().started());
        Segment segment = Segment.of(root, steps);
        long holders = segment.sent().size()
                + segment.steps().stream()
                        .filter(step -> steps.get(step).isKeyed())
                        .count();
        this.memoryEach = task.plan().memory() / Math.max(1, holders);
    }

    TaskContext context(int step) {
        return new StepContext(task, step, metadata, memoryEach, preview);
    }

    /** Returns a step's emitter, after opening all the steps downstream of it in this task. */
    TrackedEmitter emitter(int index) throws IOException {
        return emitter(index, true);
    }

    /** @param outputs false for the first half of a keyed step, which can only reject */
    private TrackedEmitter emitter(int index, boolean outputs) throws IOException {
        int key = outputs ? index : ~index;
        TrackedEmitter emitter = emitters.get(key);
        if (emitter == null) {
            Step step = steps.get(index);
            TrackedTransform[][] ports =
                    new TrackedTransform[outputs ? step.ports().size() : 0][];
            for (int port = 0; port < ports.length; port++) {
                ports[port] = open(step.ports().get(port));
            }
            emitter = new TrackedEmitter(task, index, ports, open(step.rejects().readers()), preview);
            emitters.put(key, emitter);
        }
        return emitter;
    }

    private TrackedTransform[] open(List<Step.Edge> edges) throws IOException {
        List<TrackedTransform> opened = new ArrayList<>();
        // A task that only scans needs no stages, and should not load a broadcast input for nothing.
        for (Step.Edge edge : task.wantsRecords() ? edges : List.<Step.Edge>of()) {
            if (!inputs.containsKey(edge)) {
                Step step = steps.get(edge.step());
                TrackedEmitter emitter = emitter(edge.step(), !step.sends(edge.input()));
                boolean own = edge.input() < step.owner().countedInputs();
                inputs.put(
                        edge,
                        new TrackedTransform(
                                step.name(),
                                manage(start(edge)),
                                emitter,
                                own ? task.counts(edge.step()) : new StageCounts(),
                                own ? preview : PreviewContext.DISABLED));
            }
            opened.add(inputs.get(edge));
        }
        return opened.toArray(TrackedTransform[]::new);
    }

    private <T> T manage(T opened) {
        if (opened instanceof Destroyable destroyable) {
            resources.add(() -> {
                if (!destroyed.contains(destroyable)) {
                    destroyable.destroy();
                }
            });
        }
        return opened;
    }

    private Transformation<Event, Event> start(Step.Edge edge) throws IOException {
        Step step = steps.get(edge.step());
        TaskContext context = context(edge.step());
        try {
            return switch (step.role()) {
                case TRANSFORM -> startTransform(step, edge, context);
                case KEYED ->
                    step.sends(edge.input()) ? startSender(step, edge, context) : startProbe(step, edge, context);
                case FILE_SINK, SINK -> startSink(step, edge, context);
                case SOURCE, STEPS, ACTION ->
                    throw new IllegalStateException("The plan sends records to " + step.name() + ", which takes none");
            };
        } catch (RuntimeException | LinkageError e) {
            task.crashedIn(edge.step(), e);
            throw e;
        }
    }

    private Transformation<Event, Event> startTransform(Step step, Step.Edge edge, TaskContext context)
            throws IOException {
        Transformation<Event, Event> opened = step.asTransform().open(context, edge.input());
        if (opened instanceof Batching<Event, Event> batching) {
            TrackedEmitter emitter = emitter(edge.step());
            // Downstream stages were opened first, but must be finished after this stage.
            finishers.add(0, () -> run(edge.step(), () -> batching.flush(emitter)));
        }
        return opened;
    }

    private Transformation<Event, Event> startSender(Step step, Step.Edge edge, TaskContext context)
            throws IOException {
        boolean ranged = step.isRanged();
        FramedShuffle framed = new FramedShuffle(ranged ? 1 : step.sharing().buckets(), edge.input(), frames(edge));
        KeyedOperator.Sender sender = manage(step.asKeyed()
                .sender(context, edge.input(), ranged ? task.sample(edge.step()).sampling(framed) : framed));
        finishers.add(sender::finish);
        finishers.add(framed::flush);
        return sender instanceof BatchSender batches
                ? (BatchTransformation) batches::send
                : (event, emitter) -> sender.send(event);
    }

    /** Starts the large input of a broadcast join, whose small input an earlier job has stored. */
    private Transformation<Event, Event> startProbe(Step step, Step.Edge edge, TaskContext context) throws IOException {
        try (FrameReader small =
                new FrameReader(requireNonNull(task.plan().broadcasts().get(edge.step())), task.configuration())) {
            return ((Broadcastable) step.asKeyed())
                    .probe(context, step.sharing().broadcast(), new FramedRecords(small));
        }
    }

    private Transformation<Event, Event> startSink(Step step, Step.Edge edge, TaskContext context) throws IOException {
        EventWriter writer = writer(edge.step(), context);
        StageCounts counts = step.isOutput() ? task.counts(edge.step()) : new StageCounts();
        if (writer instanceof BatchWriter batches) {
            return (BatchTransformation) (batch, emitter) -> {
                long rejected = counts.errors;
                batches.write(batch, emitter);
                counts.out += batch.count() - (counts.errors - rejected);
            };
        }
        return (event, emitter) -> {
            writer.write(event);
            counts.out++;
        };
    }

    /** Runs work in which a step emits records without being given a batch, as a reducer does, and then flushes the step's emitter. */
    void run(int step, TaskScope.Part part) throws IOException {
        TrackedEmitter emitter = emitter(step);
        try {
            part.run();
            emitter.flush();
        } catch (UserException e) {
            emitter.fail(e);
        } catch (RuntimeException | LinkageError e) {
            emitter.crashed(e);
            throw e;
        }
    }

    private Frames frames(Step.Edge edge) throws IOException {
        if (shuffle != null && edge.step() == task.plan().shuffle()) {
            return shuffle;
        }
        Path prefix =
                task.outputFile(task.plan().folder().output(), JobFolder.framesOf(edge.step()) + edge.input() + "-");
        FrameWriter stored = new FrameWriter(prefix, task.configuration());

        resources.add(stored);
        return stored;
    }

    /** Returns the sink's writer. A task opens one writer for each sink, however many of the sink's inputs are in the task. */
    private EventWriter writer(int step, TaskContext context) throws IOException {
        EventWriter writer = writers.get(step);
        if (writer == null) {
            Path folder = new Path(requireNonNull(task.plan().sinkFolders().get(step)));
            UploadedParts uploads = steps.get(step).writesFiles() && FileSystems.isObjectStore(folder)
                    ? new UploadedParts(folder, task.attemptId(), task::temporaryFile, task.configuration())
                    : null;
            EventWriter opened = manage(
                    steps.get(step).writesFiles()
                            ? steps.get(step)
                                    .asFileSink()
                                    .open(uploads == null ? parts(folder) : uploads, context, task.configuration())
                            : steps.get(step)
                                    .asSink()
                                    .open(
                                            new Sink.Staging(task.plan().runId(), folder, task.configuration()),
                                            task.attemptId().toString(),
                                            context));
            finishers.add(() -> task.attempt(step, () -> {
                opened.finish();
                if (uploads != null && opened instanceof Destroyable resource) {
                    // A writer may keep its files open until it is destroyed, so it is destroyed before the files are
                    // uploaded.
                    destroyed.add(resource);
                    resource.destroy();
                }
                task.sendCommitMessage(step, uploads == null ? opened.commitMessage() : uploads.upload(task::progress));
            }));
            writer = opened;
            writers.put(step, writer);
        }
        return writer;
    }

    /** Returns the supplier of a file sink's paths. A task's files sort in the order in which it asked for them. */
    private FileSink.Parts parts(Path folder) throws IOException {
        Path first = task.outputFile(folder, "part-");
        AtomicInteger count = new AtomicInteger(1_000_000_000);
        return partition -> new Path(
                partition.stream().reduce(first.getParent(), FileSystems::child, (parent, child) -> child),
                first.getName() + "-" + count.getAndIncrement());
    }

    /** Sends and writes what the stages have buffered, unless the job's output is going to be thrown away. */
    void finish() throws IOException {
        for (int i = 0; i < finishers.size() && task.wantsRecords(); i++) {
            finishers.get(i).run();
        }
    }

    @Override
    public void close() throws IOException {
        List<Closeable> open = List.copyOf(resources);
        resources.clear();
        TaskScope.closeAll(open);
    }
}
