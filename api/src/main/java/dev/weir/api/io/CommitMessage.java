package dev.weir.api.io;

/**
 * What one task's writer tells its destination's {@link Committer}, such as the files that it wrote.
 *
 * @param attempt the task attempt that Hadoop committed
 * @param text what {@link EventWriter#commitMessage} gave. A later version of the plugin may have to read it
 */
public record CommitMessage(String attempt, String text) {}
