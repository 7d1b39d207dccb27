package io.filebus.project;

import io.filebus.bus.Word;

/** Which of a file's times is meant. */
public enum FileTime implements Word {
    MODIFIED,
    CREATED
}
