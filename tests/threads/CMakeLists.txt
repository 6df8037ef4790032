# It stands alone, so that the thread sanitizer's build is small.
opscope_test(job_runner_test standard opscope::jobs)
