package io.filebus.service;

import java.util.List;

/** A run, with the names and notes of its first thousand files. */
public record RunReport(RunView run, List<String> files, List<String> notes) {}
