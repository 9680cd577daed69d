#!/bin/sh
# A hundred independent jobs from one gridpack:
#     ampforge gridpack "p p > t t~ j j" --events 1e8 -o ttjj.gridpack
#     sbatch slurm_array.sh
# A job that is requeued goes on where it was stopped.
#SBATCH --array=1-100
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --time=1:00:00
#SBATCH --requeue
events=events_$SLURM_ARRAY_TASK_ID.lhe.gz
[ -e "$events" ] || exec ampforge generate --gridpack ttjj.gridpack --events 1000000 \
  --seed "$SLURM_ARRAY_TASK_ID" --resume -o "$events"
