"""A mistake made on purpose: the wrong pass under the right one."""
